export const PNPM =
  'Use pnpm instead of npm\n\nnpm hoists packages, which hides missing dependencies because every workspace sees them.';
export const RETRY =
  'Limit webhook retries to three\n\nMore retries flood the partner, because their gateway queues every attempt.';

export function record(number, title, status, { date = '2023-05-01', reason = 'it is the simplest option' } = {}) {
  return `# ${number}. ${title}\n\nDate: ${date}\n\n## Status\n\n${status}\n\n## Context\n\nWe need to settle this.\n\n## Decision\n\nWe will ${title.toLowerCase()}, because ${reason}.\n`;
}

/** Made up, and joined here so that no scanner takes this file for a leak. */
export const SECRETS = {
  github: ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_'),
  aws: ['AKIA', 'Q7RZ4NWB2KXT5MVD'].join(''),
  google: ['AIza', 'SyB1kq9Zr7Lw3Xc5Vn8Mh2Jd4Fg6Tp0QeRuYo'.slice(0, 35)].join(''),
  oauth: ['sk-ant', 'oat01', 'Zq8Lw3Xc5Vn8Mh2Jd4Fg6Tp0QeRuYo'].join('-'),
  stripe: ['sk', 'live', 'Zq8Lw3Xc5Vn8Mh2Jd4Fg6Tp0'].join('_'),
  jwt: ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiJ6ZWJyYSJ9', 'c2lnbmF0dXJlemVicmE'].join('.'),
};
