// The official TypeScript SDK turns on Bold Text and answers a question, in both protocol styles and on both transports.
// Usage: typescript_sdk.mjs PATH_TO_IOS_MCP HOME URL TOKEN

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, home, url, token] = process.argv.slice(2);
const transports = {
  stdio: () => new StdioClientTransport({ command, env: { HOME: home }, cwd: home }),
  http: () => new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
};

async function run(transport, mode, device) {
  const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } };
  const client = new Client({ name: "interop", version: "1" }, options);
  const answers = [{ action: "decline" }, { action: "accept", content: { approve: true } }];
  client.setRequestHandler("elicitation/create", async () => answers.shift());
  await client.connect(transport);

  let session;
  async function call(tool, args, isError = false) {
    const result = await client.callTool({ name: `ios_${tool}`, arguments: { ...args, session } });
    assert.equal(result.isError, isError, result.content[0].text);
    return result.content[0].text;
  }

  assert((await client.listTools()).tools.some((tool) => tool.name === "ios_tap"));
  session = (await call("open_session", { device, app: "com.apple.Preferences" })).match(/^session=(\w+)/)?.[1];
  await call("tap", { target: "Accessibility" });
  const [ref] = (await call("tap", { target: "Display & Text Size" })).match(/e\d+(?= switch Bold Text =off)/);
  await call("set_value", { ref, value: "on" });
  await call("expect", { ref, value: "on" });

  assert.match(await call("open_url", { url: "tel:5550100" }, true), /declined/);
  assert.match(await call("open_url", { url: "tel:5550100" }), /Call 5550100/);
  assert.deepEqual(answers, []);
  await client.close();
}

await Promise.all(
  Object.entries(transports).flatMap(([name, connect]) =>
    ["legacy", { pin: "2026-07-28" }].map(async (mode, index) => {
      await run(connect(), mode, `virtual-${index + 2}`);
      console.log(`TypeScript SDK, ${name}, ${mode.pin ?? mode}: ok`);
    }),
  ),
);
