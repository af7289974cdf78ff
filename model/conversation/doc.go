// Package conversation reads what a run said. It gives messages one form, whichever
// provider, framework or convention recorded them, and then puts them in order, each once.
// All text is still raw: sanitise it before showing it.
//
// One span's content:
//
//   - fields.go divides attributes into fields, and value.go parses a field's text.
//   - parser.go remembers the values that were read before.
//   - shapes.go, roles.go, parts.go and documents.go find the messages in a value.
//   - exchange.go works out what went in and what came out. sides.go says which a field is,
//     copies.go chooses among fields that repeat one another, and asides.go reads what was
//     typed or summarised during a turn.
//   - spanmessages.go sets what is new at a span apart from the history that it carries.
//   - toolio.go measures a tool's input and result, and lackscontent.go looks for any content.
//   - layout.go and callblocks.go divide a message into prose, code, JSON and diffs, to be
//     drawn. gist.go puts it on one line.
//   - hit.go finds the words around a phrase that a search matched.
//
// A run's content:
//
//   - reader.go reads the spans of a session, and conversation.go declares the result.
//   - walk.go visits the spans in order; steps.go and wrappers.go say what each adds.
//   - pause.go finds the question with which a step stopped to wait for a person.
//   - builder.go holds the entries until their order is final.
//   - history.go and thread.go tell the new messages of a prompt from those that were sent
//     before, and loosely.go finds those that are sent again in another form.
//   - system.go tells a new system prompt from a slight change to an old one.
//   - askedagain.go tells a question that is asked again from a call that is tried again.
//   - origin.go and origins.go follow a phrase, and difference.go compares two conversations.
//   - claims.go picks the phrases worth following, and places.go finds the entry of a span.
//   - question.go picks out what a list or a tree shows: the question, and the tools' runs.
package conversation
