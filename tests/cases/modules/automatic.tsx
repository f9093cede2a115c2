/** @jsxImportSource views */
const rest: { id: number } = { id: 1 };
const ui = { Box: "box" };
export default [
  <switch on data-x="a &amp; b" xlink:href={2 as number} />,
  <ui.Box key="k" {...rest}>
    one&nbsp;
    two {rest.id} {/* nothing */}
  </ui.Box>,
  <><b {...rest} key="late">it's</b></>,
];
