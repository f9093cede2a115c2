import { volume } from "./modules/shapes.mjs";
