import "./modules/latin-1.cjs";
