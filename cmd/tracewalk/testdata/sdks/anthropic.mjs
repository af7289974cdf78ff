import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic();
for (const stream of [false, true]) {
  const messages = [{ role: "user", content: "Weather in Oslo?" }];
  const request = { model: "claude-haiku-4-5", max_tokens: 100, system: "Be brief.", messages, tools: [{ name: "get_weather", input_schema: { type: "object" } }] };
  const ask = () => (stream ? client.messages.stream(request).finalMessage() : client.messages.create(request));
  const { content } = await ask();
  messages.push({ role: "assistant", content }, { role: "user", content: [{ type: "tool_result", tool_use_id: content[0].id, content: "drizzle" }] });
  await ask();
}
