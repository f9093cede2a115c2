import { area } from "./modules/nowhere.mjs";
