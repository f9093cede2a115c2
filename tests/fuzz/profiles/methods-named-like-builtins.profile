porf profile 1
#0 new:9fbca42a length size calls
#1 literal:2 slice
function 11338c19 2 cut
p0 2 string,object,array
t1 2 undefined
h46 2 undefined
r31 2 builtin:String
g39 2 #0,#1,string,array;method:StringPrototype.slice,method:ArrayPrototype.slice,function:02a60c0d,function:0b25b361
c42 2 method:StringPrototype.slice,method:ArrayPrototype.slice,function:02a60c0d,function:0b25b361;u6,string,array
c43 2 builtin:String;string
#2 new:9fbca42a
#3 new:9fbca42a length
#4 new:9fbca42a length size
function 9fbca42a 0 Bag
t1 0 function:9fbca42a
h134 0 #2
s41 0 #2
s61 0 #3
s78 0 #4
function 17511126 0 push
t0 0 object
p0 0 u1
g20 0 #0;u0
u20 0 u0;u1
s20 0 #0
a42 0 string;u1;string
function a5214467 0 add
t0 0 object
p0 0 u2
g19 0 #0;u1
u19 0 u1;u2
s19 0 #0
a40 0 string;u2;string
function a701f050 0 get
t0 0 object
p0 0 u2
g19 0 #0;u2
u19 0 u2;u2
s19 0 #0
a40 0 string;u2;string
function b357d372 0 map
t0 0 object
p0 0 u3
g19 0 #0;u2
u19 0 u2;u3
s19 0 #0
a40 0 string;u3;string
function 02a60c0d 1 slice
function f936fc8c 0 charCodeAt
function 5af610f7 0 toFixed
function c73c93dd 0 call
function 97a86be7 0 hasOwnProperty
function f780d1b3 0 apply
function 7175f862 0 name
function 0b25b361 0 slice
p0 0 u1
a11 0 u1;;u6
function 920cab20 0 %
p0 0 u2
t1 0 undefined
h40 0 undefined
a37 0 string;u2;string
function ef768668 0 Tally
t1 0 function:ef768668
n28 0 builtin:Set;object
function 81fed23b 1 add
t0 1 object
p0 1 u2
v34 1 object
r34 1 method:SetPrototype.add
b32 1 u2;;u5
c33 1 method:SetPrototype.add;object
function 6114c9b7 0 %
n120 0 function:9fbca42a;object
r129 0 builtin:Console
g133 0 builtin:Console;method:Console.log
g142 0 #0;function:17511126
c145 0 function:17511126;string
g154 0 #0;function:a5214467
c157 0 function:a5214467;string
g166 0 #0;function:a701f050
c169 0 function:a701f050;string
g178 0 #0;function:b357d372
c181 0 function:b357d372;string
g192 0 #0;u3
c193 0 method:Console.log;undefined
r202 0 builtin:Console
g206 0 builtin:Console;method:Console.log
g216 0 #0;function:02a60c0d
c218 0 function:02a60c0d;string
g234 0 #0;function:f936fc8c
c237 0 function:f936fc8c;string
g250 0 #0;function:5af610f7
c253 0 function:5af610f7;string
g263 0 #0;function:c73c93dd
c265 0 function:c73c93dd;string
g285 0 #0;function:97a86be7
c293 0 function:97a86be7;string
c294 0 method:Console.log;undefined
r303 0 builtin:Console
g307 0 builtin:Console;method:Console.log
g318 0 #0;string
g328 0 #0;i0
g339 0 function:9fbca42a;function:f780d1b3
c341 0 function:f780d1b3;string
g351 0 function:9fbca42a;function:7175f862
c353 0 function:7175f862;string
c354 0 method:Console.log;undefined
r364 0 builtin:Console
g368 0 builtin:Console;method:Console.log
c379 0 function:11338c19;string
c395 0 function:11338c19;string
c405 0 function:11338c19;string
c423 0 function:11338c19;string
c424 0 method:Console.log;undefined
s453 0 array
r465 0 builtin:Console
g469 0 builtin:Console;method:Console.log
g479 0 object;function:920cab20
c482 0 function:920cab20;string
g495 0 object;u1
c496 0 method:Console.log;undefined
r498 0 builtin:Set
n530 0 function:ef768668;object
r539 0 builtin:Console
g543 0 builtin:Console;method:Console.log
g553 0 object;method:SetPrototype.has
c557 0 method:SetPrototype.has;boolean
g568 0 object;method:SetPrototype.has
c571 0 method:SetPrototype.has;boolean
g583 0 object,accessor;u2
c584 0 method:Console.log;undefined
