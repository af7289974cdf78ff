import httpx
from openai import OpenAI


def witness(response):
    with open("bodies.txt", "ab") as file:
        file.write(response.request.content + response.read())


client = OpenAI(http_client=httpx.Client(event_hooks={"response": [witness]}))
messages = [{"role": "user", "content": "Weather in Oslo?"}]
request = {"model": "gpt-4o", "messages": messages, "tools": [{"type": "function", "function": {"name": "get_weather"}}]}
message = client.chat.completions.create(**request).choices[0].message
messages += [message, {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": "drizzle"}]
list(client.chat.completions.create(**request, stream=True, stream_options={"include_usage": True}))
list(client.responses.create(model="gpt-4o", input="Weather in Oslo?", stream=True))
client.embeddings.create(model="text-embedding-3-small", input="rain")
