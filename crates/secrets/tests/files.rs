use std::path::Path;

use secrets::is_secret_file;

#[test]
fn knows_files_of_secrets() {
    let paths = r".env app/.env.local .ENV.Production prod.env .env-old .env.bak .env~ C:\App\.env .dev.vars
        id_rsa /home/a/.ssh/work C:\Users\A\.ssh\id_ed25519 tls/server.key privkey.pem ca-key.pem a.p12 AuthKey_1.p8
        /home/a/.aws/credentials /home/a/.aws/sso/cache/1.json .kube/config .docker/config.json /home/a/.npmrc .pypirc
        _netrc terraform.tfstate.backup secrets/db_password.txt api.env.local serviceAccountKey.json .cargo/credentials.toml .config/gh/hosts.yml
        secrets.auto.tfvars k8s/secrets.yaml templates/.env ios/dist.p12 android/key.properties .kaggle/kaggle.json";
    for path in paths.split_whitespace() {
        assert!(is_secret_file(Path::new(path)), "{path}");
    }
}

#[test]
fn leaves_templates_public_keys_and_source_alone() {
    let paths = ".env.example .env.local.sample .env.template .env.dist example.env .envrc .env.ts env.rs .env.d.ts
        production.env.log app.env.js.map conda.env.yml
        .env/bin/python .environment id_rsa.pub .ssh/config .ssh/known_hosts.old .ssh/ cert.pem fullchain.pem a.crt
        public_key.pem public.key debug.keystore .aws/config src/credentials.rs config.json /srv/app/.npmrc my.netrc.md
        go.env prod.tfvars chart/templates/secrets.yaml locales/en/credentials.json";
    for path in paths.split_whitespace().chain([""]) {
        assert!(!is_secret_file(Path::new(path)), "{path}");
    }
}
