// A static server on this machine.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { root } from "../../scripts/process.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

/** Serves a folder under a sub-path. `extras` has further files by name, each a body or `{ body, headers }`. */
export async function serve(folder = join(root, "site"), extras = {}, base = "/sub/path/") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = decodeURIComponent(pathname.slice(base.length)).replace(/(^|\/)$/, "$1index.html");
    const extra = typeof extras[name] === "string" ? { body: extras[name] } : extras[name];
    const body =
      pathname.startsWith(base) &&
      (extra?.body ?? (await readFile(join(folder, normalize(`/${name}`))).catch(() => undefined)));
    response.writeHead(body ? 200 : pathname === "/favicon.ico" ? 204 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
      ...extra?.headers,
    });
    response.end(body || undefined);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}${base}`;
}
