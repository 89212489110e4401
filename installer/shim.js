// Written by `enforce install`, which replaces any change to it. It can be
// committed: where enforce is not installed, it does nothing.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

// The user's copy of this file and the project's may both be loaded. The first to see a folder serves it.
const serving = (globalThis[Symbol.for("enforce.serving")] ??= new Map());

function serves(dir) {
  if (!serving.has(dir)) serving.set(dir, import.meta.url);
  return serving.get(dir) === import.meta.url;
}

// run gives an event to a hook and returns its reply, or {} if anything goes wrong.
function run(hook, agent, dir, event) {
  return new Promise((resolve) => {
    if (!serves(dir)) return resolve({});
    const input = JSON.stringify(event);
    const program = join(process.env.HOME || homedir(), ".local/share/enforce/bin", "enforce-" + hook);
    const child = spawn(program, [agent], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const timer = setTimeout(() => {
      resolve({});
      child.kill("SIGKILL");
    }, 10000);
    const chunks = [];
    const finish = () => {
      clearTimeout(timer);
      try {
        resolve(JSON.parse(Buffer.concat(chunks).toString()) ?? {});
      } catch {
        resolve({});
      }
    };
    child.on("error", finish).on("close", finish);
    child.stdout.on("error", () => {}).on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}).end(input);
  }).catch(() => ({}));
}

// safely wraps a handler, because the client takes any exception for a denial.
function safely(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

// remember sets a key in a map that keeps only the latest ones.
function remember(map, key, value) {
  map.set(key, value);
  if (map.size > 1000) map.delete(map.keys().next().value);
}

// take removes a key from a map and returns its value.
function take(map, key) {
  const value = map.get(key);
  map.delete(key);
  return value;
}

const paragraphs = (...texts) => texts.filter(Boolean).join("\n\n");
