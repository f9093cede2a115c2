porf profile 1
function 3615841b 0 count
p0 0 string
t1 0 undefined
h153 0 undefined
r45 0 builtin:Map
n47 0 builtin:Map;object
g80 0 string;method:StringPrototype.split
c87 0 method:StringPrototype.split;array
m87 0 array
i87 2 array;hole,string
u87 2 u3;u3
g97 2 object;method:MapPrototype.set
g113 2 object;method:MapPrototype.get
c119 2 method:MapPrototype.get;u1,undefined
a129 2 u1;;u2
c130 2 method:MapPrototype.set;object
g150 0 object,accessor;u3
function 20162aa2 0 %
v59 0 function:3615841b
c81 0 function:3615841b;u3
pattern 0 / \s+
