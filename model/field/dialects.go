package field

// Handling names the work that a key needs beyond taking its value.
type Handling uint8

// The rules.
const (
	NoHandling Handling = iota
	// Reply is a model's whole reply as JSON, which may hold its finish reason.
	Reply
	// ToolRequest shows by its presence that the reply asks for a tool.
	ToolRequest
	// Embedded is an object, perhaps as JSON text or Python's repr, whose members are attributes.
	Embedded
	// Metadata is text that may be such an object. It is shown whole, and looked into only
	// if it mentions tokens or a node of LangGraph.
	Metadata
	// Buckets is Embedded for Langfuse's token counts, which do not overlap.
	Buckets
	// Quoted is text that may be a JSON string.
	Quoted
	// Thrown is a message or a stack trace, which may name an exception.
	Thrown
	// ErrorText is Thrown, and also fails a span wherever a bare "error" does.
	ErrorText
	// MCPMethod marks a span of an MCP client or server.
	MCPMethod
	// SpanDoubts and InputDoubts are the doubts that a redacted copy has from its original.
	SpanDoubts
	InputDoubts
	// NewID marks a line of a redacted copy that does not have the id of its original.
	NewID
	// Entity names a span's tool, agent or model, whichever its kind calls for.
	Entity
	// ToolCallID is the id that a model gave its call of a tool.
	ToolCallID
	// SpanType is a kind that also tells Claude Code's spans from others.
	SpanType
	// LogfireType tells spans from log lines and from notices that a span began.
	LogfireType
	// LogfireParent is the parent of the span that such a notice is about.
	LogfireParent
	// VercelVersion gives the release of the Vercel AI SDK, on which its counts depend.
	VercelVersion
	// AnthropicCache is a count of Anthropic's usage object, whose input leaves it out.
	AnthropicCache
	// UncachedInput is a count of the input that leaves out the cache.
	UncachedInput
	// ShortCacheWrite is a count of cache writes that leaves out those for an hour.
	ShortCacheWrite
	// BareTotal is a number that is the total of the tokens if it stands beside their counts.
	BareTotal
	// Currency is that of a cost whose key names none.
	Currency
	// Calls is a call below a flat record, or a list of them.
	Calls
	// Iterations is the list in Anthropic's usage object that has the calls to an advisor.
	Iterations
	// GeminiOutput is Gemini's count of the output, which leaves out the reasoning.
	GeminiOutput
	// GeminiToolUse is Gemini's count of what its own tools returned, which is input too.
	GeminiToolUse
	// LiteLLMRequest is a part of a provider's request or response, whose key names the provider.
	LiteLLMRequest
	// LangGraphNode is the node that is running.
	LangGraphNode
	// LangGraphPath is the path of nodes down to that node.
	LangGraphPath
	// ScorePart is the name, number, label or comment of a score.
	ScorePart
)

// dialects lists the keys that belong to one library or tool. They rank after table.
var dialects = [][]row{
	evaluationRows,
	{ // OpenTelemetry
		{meaning: Output, handling: Reply, keys: `gen_ai.output.messages gen_ai.completion`},
		{meaning: Instructions, keys: `gen_ai.tool.definitions gen_ai.system.message.content gen_ai.system.message.message`},
		{meaning: Input, keys: `gen_ai.user.message.content gen_ai.assistant.message.content
			gen_ai.assistant.message.tool_calls gen_ai.tool.message.content gen_ai.retrieval.query.text
			gen_ai.user.message.message gen_ai.assistant.message.message gen_ai.tool.message.message`},
		{meaning: Output, keys: `gen_ai.choice.message gen_ai.choice.content gen_ai.choice.tool_calls`},
		{meaning: ErrorMessage, keys: `grpc.error_message`},
		{handling: MCPMethod, keys: `mcp.method.name`},
		{handling: ToolCallID, keys: `gen_ai.tool.call.id tool_use_id call_id ai.toolCall.id`},
	},
	{ // OpenInference
		{meaning: Model, keys: `embedding.model_name reranker.model_name`},
		{meaning: Input, keys: `llm.prompts llm.prompt_template.template llm.prompt_template.variables
			embedding.embeddings reranker.query`},
		{meaning: Output, handling: Reply, keys: `output.value`},
		{meaning: Output, keys: `llm.function_call llm.choices`},
		{meaning: Output, handling: ToolRequest, keys: `llm.output_messages.N.message.tool_calls.N.tool_call.function.name`},
		{meaning: Instructions, keys: `llm.tools tool.parameters`},
		{meaning: Documents, keys: `reranker.input_documents reranker.output_documents db.query.retrieved_documents`},
	},
	{ // OpenLLMetry
		{meaning: Kind, keys: `llm.request.type traceloop.span.kind`},
		{handling: Entity, keys: `traceloop.entity.name`},
		{meaning: Session, keys: `traceloop.association.properties.session_id traceloop.association.properties.thread_id`},
		{meaning: User, keys: `traceloop.association.properties.user_id`},
		{meaning: Address, keys: `gen_ai.openai.api_base`},
		{meaning: Finish, keys: `gen_ai.completion.N.finish_reason gen_ai.response.stop_reason`},
		{meaning: Input, keys: `traceloop.entity.input`},
		{meaning: Output, keys: `traceloop.entity.output`},
		{meaning: Output, handling: ToolRequest, keys: `gen_ai.completion.N.tool_calls.N.name`},
		{meaning: Instructions, keys: `llm.request.functions`},
	},
	{ // Vercel AI SDK
		{meaning: Kind, keys: `ai.operationId`},
		{handling: VercelVersion, keys: `ai.request.headers.user-agent`},
		{meaning: Model, keys: `ai.response.model`},
		{meaning: RequestModel, keys: `ai.model.id`},
		{meaning: Provider, keys: `ai.model.provider`},
		{meaning: CallID, keys: `ai.response.id`},
		{meaning: Finish, keys: `ai.response.finishReason ai.finishReason`},
		{meaning: Tool, keys: `ai.toolCall.name`},
		{meaning: Agent, keys: `ai.telemetry.functionId`},
		{meaning: Session, keys: `ai.telemetry.metadata.sessionId`},
		{meaning: User, keys: `ai.telemetry.metadata.userId`},
		{meaning: InputTokens, keys: `ai.usage.inputTokens ai.usage.promptTokens ai.usage.tokens`},
		{meaning: OutputTokens, keys: `ai.usage.outputTokens ai.usage.completionTokens`},
		{meaning: TotalTokens, keys: `ai.usage.totalTokens`},
		{meaning: CacheRead, keys: `ai.usage.inputTokenDetails.cacheReadTokens ai.usage.cachedInputTokens`},
		{meaning: CacheWrite, keys: `ai.usage.inputTokenDetails.cacheWriteTokens`},
		{meaning: Reasoning, keys: `ai.usage.outputTokenDetails.reasoningTokens ai.usage.reasoningTokens`},
		{meaning: Input, keys: `ai.prompt ai.prompt.messages ai.value ai.values`},
		{meaning: Output, keys: `ai.response.text ai.response.object ai.response.reasoning ai.result.text ai.result.object
			ai.embedding ai.embeddings`},
		{meaning: Output, handling: ToolRequest, keys: `ai.response.toolCalls ai.result.toolCalls`},
		{meaning: Instructions, keys: `ai.prompt.tools`},
		{meaning: ToolArguments, keys: `ai.toolCall.args ai.toolCall.input`},
		{meaning: ToolResult, keys: `ai.toolCall.result ai.toolCall.output`},
	},
	{ // Logfire and Pydantic AI
		{meaning: Title, keys: `logfire.msg`},
		{handling: LogfireType, keys: `logfire.span_type`},
		{handling: LogfireParent, keys: `logfire.pending_parent_id`},
		{meaning: CacheRead, keys: `gen_ai.usage.details.cache_read_tokens gen_ai.usage.details.cache_read_input_tokens`},
		{meaning: CacheWrite, keys: `gen_ai.usage.details.cache_write_tokens gen_ai.usage.details.cache_creation_input_tokens`},
		{meaning: Reasoning, keys: `gen_ai.usage.details.reasoning_tokens gen_ai.usage.details.thoughts_tokens`},
		{meaning: Cost, keys: `operation.cost`},
		{meaning: Input, keys: `pydantic_ai.all_messages all_messages_events`},
		{meaning: Output, keys: `final_result`},
		{meaning: Input, handling: Embedded, keys: `request_data`},
		{meaning: Output, handling: Embedded, keys: `response_data`},
		{meaning: RequestModel, keys: `request_data.model`},
		{meaning: InputTokens, keys: `response_data.usage.prompt_tokens response_data.usage.input_tokens`},
		{meaning: OutputTokens, keys: `response_data.usage.completion_tokens response_data.usage.output_tokens`},
		{meaning: CacheRead, keys: `response_data.usage.prompt_tokens_details.cached_tokens`},
		{meaning: Input, handling: Reply, keys: `events`},
		{meaning: Instructions, keys: `model_request_parameters`},
	},
	{ // Langfuse
		{meaning: Kind, keys: `langfuse.observation.type`},
		{meaning: Model, keys: `langfuse.observation.model.name`},
		{handling: Buckets, keys: `langfuse.observation.usage_details usage_details`},
		{handling: Embedded, keys: `langfuse.observation.cost_details`},
		{meaning: Cost, keys: `langfuse.observation.cost_details.total`},
		{meaning: CacheRead, keys: `input_cached_tokens input_cache_read prompt_details.cache_read`},
		{meaning: CacheWrite, keys: `input_cache_creation input_cache_write prompt_details.cache_write`},
		{meaning: Reasoning, keys: `output_reasoning output_reasoning_tokens completion_details.reasoning`},
		{meaning: Session, keys: `langfuse.session.id`},
		{meaning: User, keys: `langfuse.user.id`},
		{meaning: ErrorMessage, keys: `langfuse.observation.status_message`},
		{meaning: Input, keys: `langfuse.observation.input langfuse.trace.input`},
		{meaning: Output, handling: Reply, keys: `langfuse.observation.output`},
		{meaning: Output, keys: `langfuse.trace.output`},
	},
	{ // LangSmith and LangChain
		{meaning: Kind, keys: `langsmith.span.kind`},
		{meaning: RequestModel, keys: `ls_model_name langsmith.metadata.ls_model_name`},
		{meaning: Provider, keys: `ls_provider langsmith.metadata.ls_provider`},
		{meaning: Session, keys: `metadata.thread_id langsmith.metadata.thread_id`},
		{meaning: Agent, keys: `lc_agent_name`},
		{handling: LangGraphNode, keys: `langgraph_node traceloop.association.properties.langgraph_node
			langfuse.observation.metadata.langgraph_node`},
		{handling: LangGraphPath, keys: `langgraph_checkpoint_ns traceloop.association.properties.langgraph_checkpoint_ns
			langfuse.observation.metadata.langgraph_checkpoint_ns`},
		{meaning: Instructions, keys: `invocation_params.tools llm.invocation_parameters.tools metadata.tools`},
	},
	{ // LiteLLM. PROVIDER stands for any name.
		{handling: Embedded, keys: `llm.PROVIDER.usage llm.PROVIDER.usageMetadata`},
		{meaning: RequestModel, keys: `llm.PROVIDER.model llm.PROVIDER.modelVersion`},
		{meaning: Finish, keys: `llm.PROVIDER.stop_reason`},
		{handling: LiteLLMRequest, keys: `llm.PROVIDER.id llm.PROVIDER.responseId`},
		{meaning: Input, handling: LiteLLMRequest, keys: `llm.PROVIDER.messages llm.PROVIDER.contents`},
		{meaning: Output, handling: Reply, keys: `llm.PROVIDER.choices llm.PROVIDER.candidates`},
	},
	{ // any-agent
		{meaning: InputCost, keys: `gen_ai.usage.input_cost`},
		{meaning: OutputCost, keys: `gen_ai.usage.output_cost`},
	},
	{ // Braintrust
		{meaning: CacheRead, keys: `prompt_cached_tokens`},
		{meaning: CacheWrite, keys: `prompt_cache_creation_tokens`},
		{meaning: CacheWriteHour, keys: `prompt_cache_creation_1h_tokens`},
		{meaning: Reasoning, keys: `completion_reasoning_tokens`},
	},
	{ // MLflow
		{meaning: Kind, handling: Quoted, keys: `mlflow.spanType`},
		{meaning: Model, handling: Quoted, keys: `mlflow.llm.model`},
		{meaning: Provider, handling: Quoted, keys: `mlflow.llm.provider`},
		{meaning: Session, keys: `mlflow.trace.session`},
		{meaning: User, keys: `mlflow.trace.user`},
		{handling: Embedded, keys: `mlflow.chat.tokenUsage mlflow.llm.cost`},
		{meaning: InputTokens, keys: `mlflow.chat.tokenUsage.input_tokens`},
		{meaning: OutputTokens, keys: `mlflow.chat.tokenUsage.output_tokens`},
		{meaning: TotalTokens, keys: `mlflow.chat.tokenUsage.total_tokens`},
		{meaning: CacheRead, keys: `mlflow.chat.tokenUsage.cache_read_input_tokens`},
		{meaning: CacheWrite, keys: `mlflow.chat.tokenUsage.cache_creation_input_tokens`},
		{meaning: Cost, keys: `mlflow.llm.cost.total_cost`},
		{meaning: Input, keys: `mlflow.spanInputs mlflow.traceInputs mlflow.chat.messages`},
		{meaning: Output, handling: Reply, keys: `mlflow.spanOutputs`},
		{meaning: Output, keys: `mlflow.traceOutputs`},
		{meaning: Instructions, keys: `mlflow.chat.tools`},
	},
	{ // OpenAI Agents SDK
		{meaning: Address, keys: `model_config.base_url`},
	},
	{ // Google ADK
		{meaning: Session, keys: `gcp.vertex.agent.session_id`},
		{meaning: Input, keys: `gcp.vertex.agent.llm_request gcp.vertex.agent.data`},
		{meaning: Output, handling: Reply, keys: `gcp.vertex.agent.llm_response`},
		{meaning: ToolArguments, keys: `gcp.vertex.agent.tool_call_args`},
		{meaning: ToolResult, keys: `gcp.vertex.agent.tool_response`},
	},
	{ // Strands
		{meaning: ToolResult, keys: `tool.result`},
	},
	{ // Monocle and Claude Code
		{meaning: Kind, handling: SpanType, keys: `span.type`},
		{handling: Entity, keys: `entity.N.name entity.N.type`},
		{meaning: RequestID, keys: `prompt.id client_request_id`},
		{meaning: Input, keys: `new_context`},
		{meaning: Output, keys: `response.model_output`},
		{meaning: ToolArguments, keys: `tool_parameters full_command`},
	},
	{ // Codex CLI and Gemini CLI
		{meaning: User, keys: `user.account_id`},
		{meaning: CacheRead, keys: `cached_token_count`},
		{meaning: CacheWrite, keys: `cache_write_token_count`},
		{meaning: Reasoning, keys: `reasoning_token_count codex.usage.reasoning_output_tokens`},
		{meaning: Input, keys: `request_text`},
		{meaning: ToolArguments, keys: `function_args`},
	},
	{ // tracewalk
		{handling: SpanDoubts, keys: SpanDoubtsKey},
		{handling: InputDoubts, keys: InputDoubtsKey},
		{handling: NewID, keys: NewIDKey},
	},
	{ // Anthropic
		{handling: Iterations, keys: `usage.iterations`},
		{meaning: CacheWrite, handling: ShortCacheWrite, keys: `cache_creation.ephemeral_5m_input_tokens cache_write_5m_tokens`},
	},
	{ // OpenRouter
		{meaning: UpstreamCost, keys: `byok_usage_inference cost_details.upstream_inference_cost upstream_inference_cost`},
	},
	{ // Replies and their facts under plain names
		{handling: Metadata, keys: `metadata response_metadata llm_output langfuse.observation.metadata`},
		{meaning: InputTokens, handling: UncachedInput, keys: `uncached_input_tokens input_uncached_tokens uncached_prompt_tokens
			uncached_tokens non_cached_input_tokens prompt_cache_miss_tokens cache_miss_tokens`},
		{meaning: CacheRead, keys: `cache_hit_tokens`},
		{handling: Calls, keys: `nested_calls`},
		{handling: BareTotal, keys: `total`},
		{handling: Currency, keys: `currency cost_currency cost.currency`},
		{handling: GeminiToolUse, keys: `tool_use_prompt_token_count total_tool_use_tokens`},
		{meaning: Output, handling: Reply, keys: `output outputs output_messages`},
	},
}
