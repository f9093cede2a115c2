exports.tries = globalThis.tries = (globalThis.tries ?? 0) + 1;
if (exports.tries === 1) throw new Error("not yet");
