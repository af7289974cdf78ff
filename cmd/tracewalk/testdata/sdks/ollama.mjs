import ollama from "ollama"; // it always calls port 11434

const model = "llama3.2";
for (const stream of [false, true]) {
  const messages = [{ role: "user", content: "Weather in Oslo?" }];
  const ask = async () => {
    const response = await ollama.chat({ model, messages, stream, tools: [{ type: "function", function: { name: "get_weather" } }] });
    const parts = [];
    for await (const part of stream ? response : [response]) parts.push(part.message);
    return parts[0];
  };
  messages.push(await ask(), { role: "tool", tool_name: "get_weather", content: "drizzle" });
  await ask();
}
await ollama.generate({ model, prompt: "Weather in Oslo?" });
await ollama.embed({ model: "nomic-embed-text", input: "rain" });
