/** @jsx h */
/** @jsxFrag Group */
import { createElement as h } from "views";
const Group = "group", Item = "item";
export default <>{[1, 2].map((n) => <Item n={n} />)} / <i title=<u /> /></>;
