import "./modules/needs-package.mjs";
