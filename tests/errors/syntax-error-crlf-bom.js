const größe = 1;
const 面积 = größe +* 2;
