// Notes the bodies that the SDKs send and get, as they are on this side of the proxy.
import { appendFileSync } from "node:fs";

const plainFetch = globalThis.fetch;
globalThis.fetch = async (url, options) => {
  const response = await plainFetch(url, options);
  if (typeof options?.body === "string") {
    appendFileSync("bodies.txt", options.body + (await response.clone().text()));
  }
  return response;
};
