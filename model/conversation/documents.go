package conversation

import "cmp"

// readDocuments returns what a retrieval step found.
func (p *parser) readDocuments(v *value) (messages []*Message) {
	if v.isEmpty() {
		return nil
	}
	v = p.decoded(v)
	v = cmp.Or(v.get("documents", "docs", "results", "nodes", "matches", "output"), v)
	documents := v.items()
	if !v.isList {
		documents = []*value{v}
	}
	for _, document := range documents {
		messages = append(messages, p.listOf(p.readDocument(document))...)
	}
	return messages
}

func (p *parser) readDocument(written *value) Message {
	outer := p.decoded(written)
	document := cmp.Or(outer.get("document", "kwargs", "node"), outer)
	metadata := p.decoded(document.get("metadata"))
	sourceKeys := []string{"source", "url", "uri", "file_path", "path", "file_name"}
	body := document.get("content", "page_content", "pageContent", "text")
	if document.text != "" {
		body = document
	}
	return Message{
		Role:   Document,
		Text:   cmp.Or(body, written).asText(),
		Source: cmp.Or(metadata.word(sourceKeys...), document.word(sourceKeys...), outer.word("id"), document.word("id", "title")),
		Score:  cmp.Or(outer.word("score"), document.word("score"), metadata.word("score")),
	}
}
