// Prints the hash that the state_hash example gives as WebAssembly.
import { readFileSync } from "node:fs";

if (process.argv.length !== 3) {
    console.error("usage: node state_hash.mjs PATH.wasm");
    process.exit(2);
}
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
console.log(BigInt.asUintN(64, instance.exports.state_hash()).toString(16).padStart(16, "0"));
