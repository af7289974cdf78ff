package producer

var geminiCLI = &CodingAgent{
	ReasoningBeside:  true,
	RepeatsInference: true,
	isService:        func(name string) bool { return name == "gemini-cli" },
	eventPrefix:      "gemini_cli.",
	matchesByCounts:  true,
}
