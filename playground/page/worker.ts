// Gets the compiled module, and then answers each request. A crash is answered with `null`.

import { instantiate } from "./instance";
import type { Request } from "./protocol";

let instance: ReturnType<typeof instantiate> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    instance = instantiate(data);
    return;
  }
  try {
    self.postMessage((await instance)?.(data));
  } catch {
    self.postMessage(null);
  }
};
