import mustache from "mustache";
export function greet(name) { return mustache.render("Dear {{name}},", { name }); }
