console.log("before");
throw new RangeError("out of range");
