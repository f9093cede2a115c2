function check(age) { return age < 0 ? message('age') : ''; }
