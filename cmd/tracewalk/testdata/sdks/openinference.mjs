import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { NodeSDK } from "@opentelemetry/sdk-node";
import * as openai from "openai";

const sdk = new NodeSDK({ resourceDetectors: [] });
sdk.start();
new OpenAIInstrumentation().manuallyInstrument(openai.default);
await import("./openai.mjs");
await sdk.shutdown();
