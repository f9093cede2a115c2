import { kind, place } from "dual";
import portable from "dual/place";
import part from "dual/parts/index";
import legacy from "legacy";
import onlyNode from "@scope/only-node";
import saved from "./modules/a földer/名前.cjs";

console.log(kind, place, portable, part.kind, onlyNode);
console.log(JSON.stringify([legacy, saved]));
