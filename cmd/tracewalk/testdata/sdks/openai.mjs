import OpenAI from "openai";

const client = new OpenAI();
const model = "gpt-4o";
for (const stream of [false, true]) {
  const tools = [{ type: "function", function: { name: "get_weather" } }];
  const messages = [{ role: "user", content: "Weather in Oslo?" }];
  const chat = () => stream
    ? client.chat.completions.stream({ model, messages, tools, stream_options: { include_usage: true } }).finalChatCompletion()
    : client.chat.completions.create({ model, messages, tools });
  const { message } = (await chat()).choices[0];
  messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "drizzle" });
  await chat();

  const respond = async (request) => {
    const response = await client.responses.create({ model, stream, tools: [{ type: "function", name: "get_weather" }], ...request });
    if (!stream) return response;
    for await (const event of response) if (event.type === "response.completed") return event.response;
  };
  const first = await respond({ input: "Weather in Oslo?" });
  await respond({ previous_response_id: first.id, input: [{ type: "function_call_output", call_id: first.output[0].call_id, output: "drizzle" }] });
}
await client.embeddings.create({ model: "text-embedding-3-small", input: "rain" });
