#include "cmdwake/redact/password_options.hpp"

#include <array>

namespace cmdwake::redact {
namespace {

using enum PasswordOption::Position;

constexpr auto k_password_options = std::to_array<PasswordOption>({
    // Databases
    {"mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlsh mariadb "
     "mariadb-dump mariadb-admin",
     "", attached, "-p", "mysql -u app -p{} shop", "mysql -u app -p shop"},
    {"mysqladmin mariadb-admin", "", value, "password", "mysqladmin -u root password {}",
     "mysqladmin -u root status"},
    {"mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh cypher-shell "
     "couchbase-cli beeline mycli",
     "", value, "-p", "mongosh -u app -p {} shop", "docker run --name mongo -p 27017:27017 mongo"},
    {"redis-cli valkey-cli keydb-cli redis-benchmark", "", value, "-a --pass AUTH auth",
     "redis-cli -h cache -a {} ping", "redis-cli -h cache -p 6379 ping"},
    {"sqlcmd bcp osql isql tsql mssql-cli", "", value, "-P", "sqlcmd -S db -U sa -P {}",
     "sqlcmd -S db -U sa -i setup"},
    {"sqlplus expdp impdp", "", operand, "", "sqlplus -s app/{}@db @setup", "sqlplus app@db @sql/setup", "/"},
    {"influx", "", value, "-t -p", "influx query -t {}", "influx query -o acme"},
    {"rabbitmqctl", "add_user change_password authenticate_user", last_operand, "",
     "rabbitmqctl add_user app {}", "rabbitmqctl delete_user app"},
    {"mosquitto_pub mosquitto_sub", "", value, "-P", "mosquitto_pub -u app -P {} -t news",
     "mosquitto_pub -p 1883 -t news"},
    // The web and remote machines
    {"curl", "", value, "-u --user -U --proxy-user -E --cert", "curl -su app:{} example.com",
     "curl -u app example.com:8080", ":"},
    {"curl", "", value, "--oauth2-bearer --pass", "curl --oauth2-bearer {} example.com",
     "curl --key client.pem example.com"},
    {"curl", "", value, "-b --cookie", "curl -b session={} example.com", "curl -b cookies example.com", "="},
    {"http https xh", "", value, "-a --auth", "http -a app:{} example.com", "http -a app example.com", ":"},
    {"ab", "", value, "-A -P", "ab -A app:{} example.com/", "ab -n 100 example.com/", ":"},
    {"etcdctl", "", value, "--user", "etcdctl --user root:{} get a", "etcdctl --user root get a", ":"},
    {"skopeo podman buildah", "", value, "--creds --src-creds --dest-creds", "podman pull --creds app:{} app",
     "podman pull --creds app app:latest", ":"},
    {"lftp", "", value, "-u", "lftp -u app,{} example.com", "lftp -u app example.com", ","},
    {"sshpass", "", value, "-p", "sshpass -p {} ssh -p 2222 host", "sshpass -e ssh -p 2222 host"},
    {"plink pscp psftp putty", "", value, "-pw", "plink -pw {} host", "plink -P 2222 host"},
    {"smbclient rpcclient smbcacls", "", value, "-U --user", "smbclient -U app%{} //host/share",
     "smbclient -U app //host/share", "%"},
    {"xfreerdp", "", attached, "/p:", "xfreerdp /u:app /p:{} /v:host", "xfreerdp /u:app /v:host"},
    {"rdesktop", "", value, "-p", "rdesktop -u app -p {} host", "rdesktop -u app host"},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "", value, "-w",
     "ldapsearch -D cn=admin -w {}", "ldapsearch -D cn=admin -W uid"},
    {"ipmitool", "", value, "-P", "ipmitool -U admin -P {} power status",
     "ipmitool -U admin -p 623 power status"},
    {"snmpget snmpwalk snmpset snmpbulkwalk", "", value, "-c -A -X", "snmpwalk -c {} host",
     "snmpwalk -v 2c host"},
    {"nmcli", "", value, "password wifi-sec.psk", "nmcli dev wifi connect Home password {}",
     "nmcli dev wifi connect Home"},
    {"wpa_passphrase", "", last_operand, "", "wpa_passphrase Home {}", "wpa_passphrase Home"},
    // Registries and clouds
    {"docker podman buildah nerdctl skopeo helm oras crane az cf oc ibmcloud", "login", value, "-p",
     "docker login -u app -p {} example.com", "docker compose -p shop down"},
    {"cf", "auth", last_operand, "", "cf auth app {}", "cf target -o acme"},
    {"twine", "", value, "-p", "twine upload -u app -p {} dist/a.whl", "twine upload -r testpypi dist/a.whl"},
    {"dotnet nuget", "push", value, "-k", "dotnet nuget push a.nupkg -k {}",
     "dotnet nuget push a.nupkg -s feed"},
    {"cargo vault bao", "login", last_operand, "", "vault login {}", "vault login -method oidc"},
    {"ngrok", "authtoken add-authtoken", last_operand, "", "ngrok config add-authtoken {}",
     "ngrok http 8080"},
    {"gh", "secret", value, "-b --body", "gh secret set DEPLOY -b {}", "gh issue create --body Thanks"},
    {"az", "secret", value, "--value", "az keyvault secret set --name db --value {}",
     "az tag add-value --value blue"},
    {"aws", "SecureString", value, "--value", "aws ssm put-parameter --type SecureString --value {}",
     "aws ssm put-parameter --type String --value blue"},
    {"kubectl oc", "secret", value, "--from-literal",
     "kubectl create secret generic db --from-literal=url={}",
     "kubectl create configmap app --from-literal=colour=blue", "="},
    // Keys and archives
    {"openssl", "", value, "-pass -passin -passout -password", "openssl rsa -passin pass:{}",
     "openssl rsa -passin env:PASSWORD", "pass:"},
    {"openssl", "enc aes-256-cbc aes-128-cbc", value, "-k -K", "openssl enc -aes-256-cbc -k {}",
     "openssl enc -aes-256-cbc -kfile phrase"},
    {"openssl", "passwd", last_operand, "", "openssl passwd -6 {}", "openssl passwd -6 -salt pepper"},
    {"keytool jarsigner", "", value,
     "-storepass -keypass -srcstorepass -deststorepass -srckeypass -destkeypass -new",
     "keytool -list -storepass {}", "keytool -list -alias server"},
    {"apksigner", "", value, "--ks-pass --key-pass", "apksigner sign --ks-pass pass:{} a.apk",
     "apksigner sign --ks-pass stdin a.apk", "pass:"},
    {"ssh-keygen", "", value, "-N -P", "ssh-keygen -t ed25519 -N {}",
     "ssh-keygen -t ed25519 -N '' -C laptop"},
    {"security", "unlock-keychain create-keychain", value, "-p", "security unlock-keychain -p {} build",
     "security find-identity -p codesigning"},
    {"security", "add-generic-password add-internet-password import", value, "-w -P",
     "security add-generic-password -s db -w {}", "security find-generic-password -w -s database"},
    {"zip unzip zipcloak", "", value, "-P", "zip -P {} a.zip notes", "unzip -p archive notes"},
    {"7z 7za 7zz 7zr rar unrar", "", attached, "-p -hp", "7z a -p{} a.7z notes", "7z a -p archive notes"},
    // Accounts
    {"htpasswd mosquitto_passwd", "-b", last_operand, "", "htpasswd -bc users app {}",
     "htpasswd -c users app"},
    {"ConvertTo-SecureString", "-AsPlainText", operand, "", "ConvertTo-SecureString {} -AsPlainText",
     "ConvertTo-SecureString $text -AsPlainText"},
    {"useradd usermod", "", value, "-p", "useradd -p {} app", "useradd -m app"},
    // On standard input
    {"", "--password-stdin --with-token --passphrase-fd", input, "",
     "echo {} | docker login -u app --password-stdin", "echo hello | docker run -i app"},
    {"sudo", "-S --stdin", input, "", "echo {} | sudo -S ls", "echo hello | sudo tee notes"},
    {"chpasswd", "", input, "", "echo app:{} | chpasswd", "cat accounts | chpasswd", ":"},
    {"passwd smbpasswd kinit cryptsetup", "", input, "", "echo {} | passwd --stdin app",
     "echo hello | grep passwd"},
    {"htpasswd", "-i", input, "", "echo {} | htpasswd -i users app", "echo hello | htpasswd -D users app"},
    {"gh wrangler docker podman gcloud", "secret secrets", input, "", "printf %s {} | gh secret set DEPLOY",
     "echo hello | gh issue create -F -"},
    {"vercel", "env", input, "", "echo {} | vercel env add DEPLOY", "echo hello | vercel deploy"},
});

} // namespace

std::span<const PasswordOption> password_options() {
  return k_password_options;
}

} // namespace cmdwake::redact
