import "./modules/broken.mjs";
