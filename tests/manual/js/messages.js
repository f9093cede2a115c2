function message(field) { return `${field} is negative`; }
