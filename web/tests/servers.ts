/** The servers that tests talk to, all on loopback and on ports of the system's choosing. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const BINARY =
  process.env.RESIDUA_BINARY ??
  fileURLToPath(new URL("../../target/release/residua", import.meta.url));

export interface Running {
  /** Ends with a slash. */
  url: string;
  stop(): void;
}

export async function residua(options: string[] = [], key?: string): Promise<Running> {
  const child = spawn(BINARY, ["serve", "--listen", "127.0.0.1:0", ...options], {
    env: key ? { RESIDUA_API_KEY: key } : {},
    stdio: ["ignore", "ignore", "pipe"],
  });
  const log: string[] = [];
  const address = await new Promise<string>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", () => reject(new Error(`the server stopped: ${log.join("\n")}`)));
    createInterface(child.stderr).on("line", (line) => {
      log.push(line);
      const found = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
      if (found) resolve(found);
    });
  });
  return { url: `${address}/`, stop: () => child.kill() };
}

export async function site(listener: RequestListener): Promise<Running> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Offers `target` under `prefix`, and nothing anywhere else. */
export function proxy(prefix: string, target: string): RequestListener {
  return (incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(prefix)) return outgoing.writeHead(404).end();
    const onward = request(target + url.slice(prefix.length), { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    return incoming.pipe(onward.on("error", () => outgoing.destroy()));
  };
}
