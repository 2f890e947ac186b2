/** @type {{ run(argv: string[]): number }} */
module.exports = require(`${__dirname}/rfphub-mcp.node`);
