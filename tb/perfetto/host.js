// Usage: node host.js FOLDER < REQUESTS > REPLIES
// Runs the trace processor of Perfetto's web UI, which expects to be a browser's worker. Requests
// and replies are each one TraceProcessorRpcStream.
"use strict";
const fs = require("fs");
const path = require("path");

const folder = process.argv[2];
const worker = { location: { href: "http://localhost/" } };

// The bundle fetches its WebAssembly through this, from the folder and never from a network.
class FileRequest {
  open(_method, name) {
    this.response = fs.readFileSync(path.join(folder, name));
  }
  send() {}
}

// It refuses to run where it sees node's `process`.
const bundle = fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8");
const globals = {
  self: worker,
  WorkerGlobalScope: Object,
  XMLHttpRequest: FileRequest,
  process: undefined,
  console: new console.Console(process.stderr),
};
new Function(...Object.keys(globals), bundle)(...Object.values(globals));

// It finishes starting in a promise.
setImmediate(() => {
  const port = { postMessage: (reply) => process.stdout.write(reply) };
  worker.onmessage({ data: port });
  port.onmessage({ data: fs.readFileSync(0) });
});
