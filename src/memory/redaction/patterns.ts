/** Secrets that secretlint's preset misses. No pattern crosses a NUL, which separates the texts of a batch. */

export const REDACTED = '[redacted]';

const TOKENS = [
  /\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\b(?:ya29\.|GOCSPX-|sk-ant-|sk-proj-|github_pat_|glpat-|pypi-AgE)[\w.-]{20,}/,
  /\b(?:gh[pousr]_|npm_|hf_|sk-|whsec_|[sr]k_(?:live|test)_)[A-Za-z\d]{20,}/,
  /\bxox[abeprs]-[\w-]{10,}/,
  /\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*/,
];
const TOKEN = new RegExp(TOKENS.map(({ source }) => source).join('|'), 'g');

/** To its end line, or through its Base64 if it was cut off. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:[\s"'+,>#-]|\\n){1,20}(?:[A-Za-z\d+/=]{16,}|[\w-]+: \S+|[A-Za-z\d+/=]+(?=\n|\0|$)))*(?:(?:\s|\\n|\+)*-----END [A-Z ]{0,50}-----)?/g;
const URL_PASSWORD = /(:\/\/[^\s\0:/@]{0,100}:)([^\s\0/]{1,300})(?=@)/g;
const URL_TOKEN = /(:\/\/)([\w-]{20,300})(?=@)/g;
const AUTHORIZATION = /\b((?:Bearer|bearer|BEARER|Authorization["']?: ?["']?(?:Basic|[Tt]oken)) +)([\w.~+/=-]{12,})/g;
const ASSIGNMENT =
  /((?:passw(?:or)?d|passphrase|_pass|_pwd|secret|token|(?:api|access|secret|private|master|auth)[_-]?key)["']?[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3})("[^"\n\0]{4,300}"|'[^'\n\0]{4,300}'|[^\s\0"'`,;]{4,300})/gi;
const PASSWORD_IN_PROSE =
  /(\b(?:password|passphrase|token|api key|secret) (?:is|was) |--(?:password|token|api-key) )(["'`]?[^\s\0]{6,200})/gi;

/** The short options by which common tools take a password. */
const PASSWORD_OPTION =
  /(\b(?:(?:mysql\w*|mariadb\S*)\b[^\n\0|;&]{0,200}? -p|(?:sshpass|(?:docker|podman|az|oc|helm registry) login|mongo(?:sh|dump|restore)?|cypher-shell|cqlsh)\b[^\n\0|;&]{0,200}? -p ?|redis-cli\b[^\n\0|;&]{0,200}? -a |sqlcmd\b[^\n\0|;&]{0,200}? -P ?|(?:curl|https?)(?= )[^\n\0|;&]{0,500}? (?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s\0:]{0,100}:(?!\/\/))|(?<= )-pass(?:in|out)? pass:)("[^"\n\0]{1,200}"|'[^'\n\0]{1,200}'|[^\s\0"'`-][^\s\0"'`]{0,200})/g;

const PLACEHOLDER = /^["'`]?(?:[$<{%[(*]|x{3}|\.{3}|your|(?:true|false|null|none|undefined|required|optional)\b)/i;

function hasMixedCharacters(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** Tells a literal from code that only passes a secret on, such as `token = readToken()` or `password: string`. */
function isLiteral(lead: string, value: string): boolean {
  if (PLACEHOLDER.test(value)) return false;
  if (/^["']/.test(value)) return !/^token/i.test(lead) || value.length > 12;
  if (/^[\w.]+[([]|^[a-z_]+(?:\.[a-z_]\w*)+\W*$/i.test(value)) return false;
  const isVariable = /^[A-Z_]+=$/.test(lead);
  return (
    isVariable ||
    (value.length >= 6 && (hasMixedCharacters(value) || /^\d+$|\w[!@#$%^&*+]/.test(value))) ||
    (/^passw\w+=$/i.test(lead) && !/pass|pw/i.test(value))
  );
}

function hiding(
  isSecret: (lead: string, value: string) => boolean,
): (match: string, lead: string, value: string) => string {
  return (match, lead, value) => (isSecret(lead, value) ? lead + REDACTED : match);
}

export function redactPatterns(text: string): string {
  return text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(TOKEN, REDACTED)
    .replace(
      URL_PASSWORD,
      hiding((_, value) => !PLACEHOLDER.test(value)),
    )
    .replace(
      URL_TOKEN,
      hiding((_, value) => hasMixedCharacters(value)),
    )
    .replace(
      AUTHORIZATION,
      hiding((lead, value) => /^Auth/.test(lead) || /[\d_]|[a-z][A-Z]/.test(value)),
    )
    .replace(
      PASSWORD_OPTION,
      hiding((_, value) => !PLACEHOLDER.test(value)),
    )
    .replace(ASSIGNMENT, hiding(isLiteral))
    .replace(
      PASSWORD_IN_PROSE,
      hiding(
        (_, value) =>
          !PLACEHOLDER.test(value) &&
          hasMixedCharacters(value) &&
          !/^\W?[a-z]+-?\d+-?(?:bit|byte|encoded)/i.test(value),
      ),
    );
}
