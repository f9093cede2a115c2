// Names that mean something to Rust, to C or to each other.
function parseHTMLText(self, type) { return self + type; }
function match() { return 1; }
function self() { return 2; }
function write() { return 3; }
function initialize() { return 4; }
function fooBar() { return 5; }
function foo_bar() { return 6; }
function größe(länge) { return länge; }
function $() { return 8; }
function callRaw() { return 9; }
function patterns({ length }, vm, instance = 2, call) { return length + vm + instance + call; }
