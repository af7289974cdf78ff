import { GoogleGenAI } from "@google/genai";

const client = new GoogleGenAI({});
for (const stream of [false, true]) {
  const config = { systemInstruction: "Be brief.", tools: [{ functionDeclarations: [{ name: "get_weather" }] }] };
  const chat = client.chats.create({ model: "gemini-2.5-flash", config });
  const ask = async (message) => {
    if (!stream) return chat.sendMessage({ message });
    for await (const chunk of await chat.sendMessageStream({ message })) void chunk;
  };
  await ask("Weather in Oslo?");
  await ask({ functionResponse: { name: "get_weather", response: { output: "drizzle" } } });
}
