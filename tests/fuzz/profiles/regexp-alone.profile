porf profile 1
function 777a2c22 0 %
r103 0 builtin:Console
g107 0 builtin:Console;method:Console.log
g122 0 object;method:RegExpPrototype.test
c129 0 method:RegExpPrototype.test;boolean
c130 0 method:Console.log;undefined
pattern 0 / ^(a+)b$
