console.log("evaluated once");
throw new RangeError("on purpose");
