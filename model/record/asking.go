package record

// AsksUser reports whether a coding agent's tool of this name puts a plan or a question to the
// user. While it runs the agent is waiting, and the user's "no" is an answer, not a failure.
func AsksUser(tool string) bool {
	switch tool {
	case "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", // Claude Code
		"request_user_input",                                                 // Codex
		"ask_user", "ask_user_question", "enter_plan_mode", "exit_plan_mode", // Gemini CLI, Qwen Code and Copilot CLI
		"question", "plan_enter", "plan_exit": // OpenCode
		return true
	}
	return false
}
