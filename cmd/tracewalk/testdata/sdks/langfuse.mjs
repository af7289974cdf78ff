import { LangfuseSpanProcessor } from "@langfuse/otel";
import { startObservation } from "@langfuse/tracing";
import { NodeSDK } from "@opentelemetry/sdk-node";
import OpenAI from "openai";

const baseUrl = process.env.OTEL_EXPORTER_OTLP_ENDPOINT;
const sdk = new NodeSDK({ resourceDetectors: [], spanProcessors: [new LangfuseSpanProcessor({ baseUrl, publicKey: "pk", secretKey: "sk" })] });
sdk.start();
const generation = startObservation("answer", { model: "gpt-4o" }, { asType: "generation" });
const { usage } = await new OpenAI().chat.completions.create({ model: "gpt-4o", messages: [{ role: "user", content: "Weather in Oslo?" }] });
generation.update({ usageDetails: { input: usage.prompt_tokens, output: usage.completion_tokens } }).end();
await sdk.shutdown();
