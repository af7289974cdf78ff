package field

import "time"

type row struct {
	meaning  Meaning
	keys     string // separated by white space; an earlier key outranks a later one
	unit     time.Duration
	handling Handling
}

// wrappers are objects whose keys mean what they would mean outside.
var wrappers = set(`attributes attrs tags metadata meta fields extra properties data context resource
	usage token_usage usage_metadata tokens token_count token_counts metrics stats llm response span
	payload json_payload details event_data record response_metadata llm_output usage_object langsmith`)

// countPrefixes may stand before the key of any count, as in num_input_tokens.
var countPrefixes = []string{"n_", "num_", "llm_", "usage_", "gen_ai_usage_"}

// table lists the standard keys and the plain spellings of each meaning. N stands for a list index.
var table = []row{
	{meaning: TraceID, keys: `trace_id traceid otel_trace_id trace.id dd.trace_id`},
	{meaning: SpanID, keys: `span_id spanid otel_span_id span.id dd.span_id`},
	{meaning: RecordID, keys: `id`},
	{meaning: ParentID, keys: `parent_span_id parent_id parentid parentspanid parent.id parent.span_id parent_span parent`},
	{meaning: RequestID, keys: `request_id requestid req_id correlation_id request.id`},
	{meaning: ParentRun, keys: `parent_run_id`},
	{meaning: Name, keys: `name span_name operation_name operation op action step_name event event_name event_type stage`},
	{meaning: LooseKind, keys: `kind span_kind span_type type step_type`},
	{meaning: Start, keys: `start_time started_at start start_ts start_timestamp start_at started begin starttime`},
	{meaning: Start, unit: time.Nanosecond, keys: `start_time_unix_nano start_time_ns start_ns`},
	{meaning: Start, unit: time.Second, keys: `start_time_s start_s`},
	{meaning: Start, unit: time.Millisecond, keys: `start_time_ms start_ms`},
	{meaning: End, keys: `end_time ended_at end end_ts end_timestamp end_at ended finished_at completed_at endtime`},
	{meaning: End, unit: time.Nanosecond, keys: `end_time_unix_nano end_time_ns end_ns`},
	{meaning: End, unit: time.Second, keys: `end_time_s end_s`},
	{meaning: End, unit: time.Millisecond, keys: `end_time_ms end_ms`},
	{meaning: Timestamp, keys: `ts timestamp time datetime date_time created_at asctime`},
	{meaning: Timestamp, unit: time.Millisecond, keys: `timestamp_ms ts_ms`},
	{meaning: Timestamp, unit: time.Second, keys: `timestamp_s ts_s`},
	{meaning: Timestamp, keys: `logged_at date record.time.timestamp starting_at`},
	{meaning: Duration, unit: time.Millisecond, keys: `duration_ms latency_ms elapsed_ms time_ms total_ms dur_ms took_ms
		duration_millis response_time_ms execution_time_ms duration_in_ms total_time_ms total_duration_ms total_latency_ms
		generation_time_ms request_duration_ms`},
	{meaning: Duration, unit: time.Second, keys: `duration_s total_s latency_s elapsed_s time_s duration_sec duration_secs
		duration_seconds latency_sec latency_seconds elapsed_sec elapsed_seconds total_seconds seconds wall_s
		latency_secs wall_time_s runtime_s`},
	{meaning: Duration, unit: time.Microsecond, keys: `duration_us latency_us elapsed_us`},
	{meaning: Duration, unit: time.Nanosecond, keys: `duration_ns latency_ns elapsed_ns total_duration`},
	{meaning: Duration, keys: `duration latency elapsed elapsed_time response_time execution_time time_taken total_time`},
	{meaning: Status, keys: `status status.status_code status.code status_code otel.status_code outcome`},
	{meaning: Level, keys: `level severity levelname log_level severity_text log.level lvl record.level.name`},
	{meaning: Message, keys: `message msg record.message`},

	{meaning: Error, keys: `error err is_error has_error`},
	{meaning: Success, keys: `success ok tool.success tool_success succeeded`},
	{meaning: ErrorType, keys: `error.type error_type error_kind error.kind error_class error.name`},
	{meaning: ExceptionType, keys: `exception.type exception_type`},
	{meaning: ExceptionType, handling: ErrorText, keys: `error_code`},
	{meaning: ExceptionType, keys: `error.code`},
	{meaning: Tripped, keys: `guardrail.triggered tripwire_triggered guardrail_triggered triggered tripped`},
	{meaning: Kind, keys: `gen_ai.operation.name openinference.span.kind`},
	{meaning: Title, keys: `tracewalk.title`},
	{meaning: Seal, keys: `tracewalk.seal`},
	{meaning: Run, keys: `run_id runid run.id run`},
	{meaning: Session, keys: `gen_ai.conversation.id session.id session_id conversation.id conversation_id`},
	{meaning: Project, keys: `project project_name`},
	{meaning: User, keys: `user.id user_id userid enduser.id user uid username user_name user.name customer_id account_id`},
	{meaning: Agent, keys: `gen_ai.agent.name agent.name agent_name agent agent_role agent_type`},
	{meaning: Tool, keys: `gen_ai.tool.name tool.name tool_name tool`},
	{meaning: Service, keys: `service.name service_name service`},
	{meaning: Model, keys: `gen_ai.response.model llm.model_name response_model model model_name model_id
		llm_model llm_name model_used model_permaslug`},
	{meaning: RequestModel, keys: `gen_ai.request.model request_model request.model request.body.model llm engine deployment deployment_name`},
	{meaning: Provider, keys: `gen_ai.provider.name llm.provider gen_ai.system llm.system provider provider_name model_provider
		llm_provider custom_llm_provider`},
	{meaning: Address, keys: `server.address base_url api_base`},
	{meaning: CallID, keys: `gen_ai.response.id response_id completion_id`},
	{meaning: Finish, keys: `gen_ai.response.finish_reasons gen_ai.response.finish_reason llm.finish_reason
		finish_reason finish_reasons done_reason stop_reason finish finish_reason_normalized`},

	{meaning: InputTokens, keys: `gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens llm.token_count.prompt
		input_tokens prompt_tokens in_tokens tokens_in tokens_input tokens_prompt input_token_count prompt_token_count
		prompt_eval_count tokens.input tokens.in tokens.prompt usage.input inputtokens prompttokens
		usage.prompt token_usage.input token_usage.prompt token_count.input token_count.prompt request_tokens tokens_sent
		in_tok tok_in input_tok total_input_tokens total_prompt_tokens`},
	{meaning: OutputTokens, keys: `gen_ai.usage.output_tokens gen_ai.usage.completion_tokens llm.token_count.completion
		output_tokens completion_tokens out_tokens tokens_out tokens_output tokens_completion output_token_count
		completion_token_count response_tokens eval_count tokens.output tokens.out
		tokens.completion usage.output outputtokens completiontokens
		usage.completion token_usage.output token_usage.completion token_count.output token_count.completion
		generated_tokens generation_token_count tokens_received out_tok tok_out output_tok total_output_tokens
		total_completion_tokens`},
	{meaning: OutputTokens, handling: GeminiOutput, keys: `candidates_token_count`},
	{meaning: TotalTokens, keys: `gen_ai.usage.total_tokens llm.token_count.total total_tokens total_token_count tokens_total
		tokens.total usage.total token_usage.total tokens_used tokens`},
	{meaning: CacheRead, keys: `gen_ai.usage.cache_read.input_tokens gen_ai.usage.cache_read_input_tokens
		llm.token_count.prompt_details.cache_read cached_input_tokens cache_read_tokens
		cached_tokens cached_prompt_tokens prompt_tokens_details.cached_tokens input_tokens_details.cached_tokens
		input_token_details.cache_read cached_content_token_count prompt_eval_cached_count tokens.cached
		tokens_cached cache_read tokens.cache.read prompt_cache_hit_tokens total_cached_tokens`},
	{meaning: CacheRead, handling: AnthropicCache, keys: `cache_read_input_tokens`},
	{meaning: CacheWrite, handling: AnthropicCache, keys: `cache_creation_input_tokens`},
	{meaning: CacheWrite, keys: `gen_ai.usage.cache_write.input_tokens gen_ai.usage.cache_creation.input_tokens
		gen_ai.usage.cache_creation_input_tokens gen_ai.usage.cache_write_input_tokens
		llm.token_count.prompt_details.cache_write cache_write_tokens cache_creation_tokens
		cache_write_input_tokens input_tokens_details.cache_write_tokens input_token_details.cache_creation
		cache_write cache_create tokens.cache.write prompt_tokens_details.cache_creation_tokens`},
	{meaning: CacheWriteHour, keys: `gen_ai.usage.cache_write_1h.input_tokens cache_write_1h_tokens
		cache_creation.ephemeral_1h_input_tokens`},
	{meaning: Reasoning, keys: `gen_ai.usage.reasoning.output_tokens gen_ai.usage.reasoning_tokens
		llm.token_count.completion_details.reasoning reasoning_tokens reasoning_output_tokens thinking_tokens
		thoughts_token_count completion_tokens_details.reasoning_tokens output_tokens_details.reasoning_tokens
		output_token_details.reasoning tokens.reasoning tokens_reasoning thought_tokens`},
	{meaning: Reasoning, handling: GeminiOutput, keys: `total_thought_tokens`},
	{handling: Embedded, keys: `usage token_usage usage_metadata usage_object gen_ai.usage`},
	{meaning: Cost, keys: `gen_ai.usage.cost llm.cost.total cost_usd cost total_cost_usd total_cost
		cost.total cost.usd cost_total response_cost spend estimated_cost_usd estimated_cost est_cost_usd usd_cost usd`},
	{meaning: InputCost, keys: `input_cost_usd input_cost prompt_cost_usd prompt_cost`},
	{meaning: OutputCost, keys: `output_cost_usd output_cost completion_cost_usd completion_cost`},

	{meaning: ErrorMessage, handling: Thrown, keys: `error.message`},
	{meaning: ErrorMessage, handling: ErrorText, keys: `error_message error_msg`},
	{meaning: ErrorMessage, handling: Thrown, keys: `status.message status.description status_message
		otel.status_description exception.message`},
	{meaning: Input, keys: `gen_ai.input.messages gen_ai.prompt input.value input_messages messages prompt full_prompt_text
		prompt_text user_prompt user_message input inputs query question`},
	{meaning: Output, keys: `completion response_text answer reply`},
	{meaning: Instructions, keys: `gen_ai.system_instructions system_instructions system_prompt instructions`},
	{meaning: ToolArguments, keys: `gen_ai.tool.call.arguments tool_arguments tool_args tool_input arguments args
		tool.arguments tool.args tool.input`},
	{meaning: ToolResult, keys: `gen_ai.tool.call.result tool_result tool_output tool_response result observation tool.output`},
	{meaning: Documents, keys: `gen_ai.retrieval.documents retrieval.documents retrieval.documents.N.document.content
		retrieved_document_content retrieved_documents documents`},
	{meaning: Private, keys: `user.email user_email email ip_address client.address client_ip ip`},
}
