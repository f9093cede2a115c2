porf profile 1
#0 literal:4 exports id filename
function 10f67645 0 %
v845 0 hole
s845 0 #0
c845 0 function:10f67644;undefined
v845 0 hole
#1 new:38d87f97
#2 new:38d87f97 width
function 38d87f97 2 Box
t0 2 function:38d87f97
p0 2 u2,float
t1 2 function:38d87f97
h87 2 #1
o87 2 object;object
s34 2 #1
q59 2 u2,float
a84 2 u2,float;;u3,float
s72 2 #2
#3 new:38d87f97 width height
function c2e5c1ce 6 area
p0 6 array
t1 6 undefined
h171 6 undefined
g82 6 array;u2
q82 6 u0;u2
e120 8 array;u2;object
g126 8 #3;u2
e141 8 array;u2;object
g148 8 #3;u3
b148 8 u2;u3;u4
a148 8 u4;u4;u5
u89 8 u2;u2
g82 8 array;u2
q82 8 u2;u2
#4 literal:4 exports id filename parent
function ba05ff52 0 %
v314 0 function:10f67645
c314 0 function:10f67645;undefined
v314 0 object
g314 0 #4;object
r114 0 builtin:Map
n135 0 function:38d87f97;object
n147 0 function:38d87f97;object
n159 0 function:38d87f97;object
n163 0 builtin:Map;object
g176 0 object;method:MapPrototype.set
n197 0 function:38d87f97;object
c226 0 method:MapPrototype.set;object
q272 0 u0
g306 6 object;method:MapPrototype.get
g319 6 object;array
e322 6 array,missing;;undefined
c332 6 method:MapPrototype.get;array
c333 6 function:c2e5c1ce;u5
a333 6 u11;u5;u11
u279 6 u7;u7
q272 6 u7
r342 0 builtin:Console
g346 0 builtin:Console;method:Console.log
c351 0 method:Console.log;undefined
function ba05ff53 0 %
v353 0 hole
s353 0 object
c353 0 function:ba05ff52;undefined
v353 0 hole
function 431245a3 0 %
v1688 0 hole
s1688 0 #0
c1688 0 function:431245a2;undefined
v1688 0 hole
function 5a55886f 1 outputStream
p0 1 u2
v15 1 u2
v78 1 u2
q85 1 u0
function 101facbe 0 %
p0 0 typed:Uint8Array
v16 0 function:e44b6bde
c75 0 function:e44b6bde;u11
function ac7b3598 0 %
p0 0 typed:Uint8Array
v16 0 function:e44b6bde
c70 0 function:e44b6bde;u6
function b532f01a 0 %
p0 0 typed:Uint8Array
#5 literal:4 check readText readList writeAll
function 10f67644 0 %
p2 0 object
v176 0 function:431245a3
c176 0 function:431245a3;undefined
v176 0 object
g176 0 #4;object
g151 0 #5;function:e44b6bde
g151 0 #5;function:5271cac7
g151 0 #5;function:06012e65
g151 0 #5;object
c316 0 function:06012e65;array
m316 0 array
i316 5 array;hole,string
u316 5 u6;u6
g350 5 string;method:StringPrototype.indexOf
c358 5 method:StringPrototype.indexOf;u6
q373 5 u6
g393 5 string;method:StringPrototype.slice
c401 5 method:StringPrototype.slice;string
g419 5 string;method:StringPrototype.slice
a427 5 u6;;u6
c428 5 method:StringPrototype.slice;string
w402 5 object;string;string
c476 0 function:06012e65;array
m463 0 array
i463 0 array;string
v663 0 function:5271cac7
c665 0 function:5271cac7;string
q750 0 u0
c792 0 function:5a55886f;object
c819 0 function:5a55886f;object
s819 0 object
s541 0 #4
function e44b6bde 1 check
p0 1 u11
p1 1 string
p2 1 undefined
p3 1 undefined
t1 1 undefined
h549 1 undefined
q63 1 u11
function 5271cac7 1 readText
p0 1 function:101facbe,function:ac7b3598,function:b532f01a
t1 1 undefined
h264 1 undefined
r59 1 builtin:Uint8Array
n65 1 builtin:Uint8Array;typed:Uint8Array
c100 1 function:101facbe,function:ac7b3598,function:b532f01a;u11
g130 1 typed:Uint8Array,accessor;u13
q130 1 u11;u13
r154 1 builtin:TextDecoder
n184 1 builtin:TextDecoder;object
g191 1 object;method:TextDecoderPrototype.decode
g206 1 typed:Uint8Array;method:TypedArrayPrototype.subarray
c215 1 method:TypedArrayPrototype.subarray;typed:Uint8Array
c216 1 method:TextDecoderPrototype.decode;string
function 06012e65 1 readList
p0 1 function:101facbe,function:ac7b3598
v18 1 function:5271cac7
c24 1 function:5271cac7;string
g30 1 string;method:StringPrototype.split
c36 1 method:StringPrototype.split;array
g42 1 array;method:ArrayPrototype.slice
c49 1 method:ArrayPrototype.slice;array
function 431245a2 0 %
p2 0 object
v1654 0 function:e44b6bde
v1664 0 function:5271cac7
s1644 0 #4
function ba05ff54 0 %
v353 0 function:ba05ff53
c353 0 function:ba05ff53;undefined
v353 0 object
g353 0 #0;object
