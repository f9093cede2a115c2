console.log("slow starts");
export let ready = false;
await null;
ready = true;
console.log("slow ends");
