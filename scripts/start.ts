// npm start [-- --addr HOST:PORT]
import { spawn } from "node:child_process";
import { buildProduct, command } from "./product.ts";

await buildProduct({ quick: true });
const server = spawn(command, ["serve", ...process.argv.slice(2)], { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));
