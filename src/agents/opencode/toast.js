// Written by `cmdwake install`, and removed by `cmdwake uninstall`. In opencode 2 only a plug-in of the terminal
// interface can speak to the person, so this one shows the notices that ../cmdwake.js sends it.
export default {
  id: "cmdwake-notice",
  setup: (ctx) =>
    ctx.data.on("rpc.cmdwake.notice", ({ data, location }) => {
      if (location?.directory === (ctx.location ?? ctx.data.location.default()).directory) ctx.ui.toast.show(data);
    }),
};
