package keyformat

// markedFormats lists the keys that carry a marker of their own: a shape (see shape.go), then a name.
// The marker is the shape's first literal text. It has three bytes or more, and at most one run stands in front of it.
// The first row that fits wins. Where a marker leaves no doubt, any length is taken, because vendors lengthen their keys.
//
// A table is one string, so that a hook reads it from a few pages of memory that lie together.
const markedFormats = `
# Models
sk-ant-{url:20+}                                 anthropic-key
sk-proj-{url:20+}                                openai-key
sk-svcacct-{url:20+}                             openai-key
sk-admin-{url:20+}                               openai-key
sk-or-v1-{hex:64}                                openrouter-key
sk-lf-{uuid}                                     langfuse-key
sk-{alnum:32+}                                   api-key
gsk_{alnum:20+}                                  groq-key
xai-{alnum:32+}                                  xai-key
pplx-{alnum:32+}                                 perplexity-key
hf_{alnum:30-40}                                 huggingface-token
api_org_{alnum:34}                               huggingface-token
r8_{alnum:37}                                    replicate-token
nvapi-{url:60+}                                  nvidia-key
lsv2_{word:40+}                                  langsmith-key
pcsk_{word:60+}                                  pinecone-key
tvly-{url:32+}                                   tavily-key
ABSK{base64:109+}                                aws-bedrock-key
bedrock-api-key-{base64:40+}                     aws-bedrock-key

# Code hosts
ghp_{alnum:20+}                                  github-token
gho_{alnum:20+}                                  github-token
ghu_{alnum:20+}                                  github-token
ghs_{digit:1-12}_eyJ{url:10+}.{url:10+}.{url:10+}  github-token
ghs_{alnum:20+}                                  github-token
ghr_{alnum:20+}                                  github-token
github_pat_{word:20+}                            github-token
glpat-{url:20+}.{alnum:2}.{alnum:9}              gitlab-token
glpat-{url:20+}.{alnum:9}                        gitlab-token
glpat-{url:20+}                                  gitlab-token
glrt-{url:20+}.{alnum:2}.{alnum:9}               gitlab-token
glrt-{url:20+}.{alnum:9}                         gitlab-token
glrt-{url:20+}                                   gitlab-token
glagent-{url:50+}                                gitlab-token
glcbt-{url:22+}                                  gitlab-token
gldt-{url:20+}                                   gitlab-token
glffct-{url:20+}                                 gitlab-token
glft-{url:20+}                                   gitlab-token
glimt-{url:25+}                                  gitlab-token
gloas-{url:64+}                                  gitlab-token
glptt-{url:20+}                                  gitlab-token
glsoat-{url:20+}                                 gitlab-token
GR1348941{url:20+}                               gitlab-token
_gitlab_session=^{alnum:32}                      gitlab-session
ATATT3{url=:100+}                                atlassian-token
ATCTT3{url=:100+}                                atlassian-token
ATBB{alnum:32}                                   bitbucket-password
sgp_{hex:40}                                     sourcegraph-token
sgp_{alnum:5-16}_{hex:40}                        sourcegraph-token

# Registries and builds
npm_{alnum:32-40}                                npm-token
pypi-AgE{url:20+}                                pypi-token
rubygems_{hex:48}                                rubygems-key
CLOJARS_{alnum:60}                               clojars-token
dckr_pat_{url:20+}                               docker-token
dckr_oat_{url:20+}                               docker-token
AKCp{alnum:69}                                   jfrog-key
cmVmd{alnum:59}                                  jfrog-token
CCIPAT_{word:60+}                                circleci-token
bkua_{hex:40}                                    buildkite-token
squ_{url=:40}                                    sonar-token
sqp_{url=:40}                                    sonar-token
sqa_{url=:40}                                    sonar-token
API-{upper:26-31}                                octopus-key
pat.{url:22}.{alnum:24}.{alnum:20}               harness-key
sat.{url:22}.{alnum:24}.{alnum:20}               harness-key
pul-{hex:40}                                     pulumi-token
ico-{alnum:32}                                   infracost-key
{alnum:14}.atlasv1.{url=:60+}                    terraform-token

# Clouds and databases
AKIA{upper:16}                                   aws-access-key
ASIA{upper:16}                                   aws-access-key
ABIA{upper:16}                                   aws-access-key
ACCA{upper:16}                                   aws-access-key
A3T{upper:17}                                    aws-access-key
LTAI{alnum:20}                                   alibaba-access-key
AIza{url:32-35}                                  google-api-key
GOCSPX-{url:28}                                  google-client-secret
ya29.c.{url:20+}                                 google-oauth-token
ya29.{url:20+}                                   google-oauth-token
1//0{url:40+}                                    google-refresh-token
AccountKey=^{base64:88}                          azure-storage-key
{word~.:3}0Q~{url~.:31-34}                       azure-client-secret
{word~.:3}1Q~{url~.:31-34}                       azure-client-secret
{word~.:3}2Q~{url~.:31-34}                       azure-client-secret
{word~.:3}3Q~{url~.:31-34}                       azure-client-secret
{word~.:3}4Q~{url~.:31-34}                       azure-client-secret
{word~.:3}5Q~{url~.:31-34}                       azure-client-secret
{word~.:3}6Q~{url~.:31-34}                       azure-client-secret
{word~.:3}7Q~{url~.:31-34}                       azure-client-secret
{word~.:3}8Q~{url~.:31-34}                       azure-client-secret
{word~.:3}9Q~{url~.:31-34}                       azure-client-secret
v1.0-{hex:24}-{hex:146}                          cloudflare-key
dop_v1_{alnum:32+}                               digitalocean-token
doo_v1_{alnum:32+}                               digitalocean-token
dor_v1_{alnum:32+}                               digitalocean-token
fo1_{url:43}                                     fly-token
fm1a_{base64:100+}                               fly-token
fm1r_{base64:100+}                               fly-token
fm2_{base64:100+}                                fly-token
HRKU-{url:36+}                                   heroku-key
nfp_{alnum:36}                                   netlify-token
tk-us-{url:48}                                   scalingo-token
sha256~{url:43}                                  openshift-token
AQVN{url:35-38}                                  yandex-key
dnkey-{url=:79}                                  defined-networking-key
tskey-{url:30+}                                  tailscale-key
sbp_{alnum:32+}                                  supabase-token
sbp_oauth_{hex:40}                               supabase-token
sb_secret_{url:31+}                              supabase-key
pscale_tkn_{url=.:32-64}                         planetscale-token
pscale_oauth_{url=.:32-64}                       planetscale-token
pscale_pw_{url=.:32-64}                          planetscale-password
4b1d{alnum:38}                                   clickhouse-key
dapi{hex:32}-{digit:1}                           databricks-token
dapi{hex:32}                                     databricks-token
pnu_{alnum:36}                                   prefect-key
pnb_{alnum:36}                                   prefect-key
sm_aat_{alnum:16+}                               settlemint-token
sm_pat_{alnum:16+}                               settlemint-token
sm_sat_{alnum:16+}                               settlemint-token

# Secret stores and signing
-----BEGIN                                       private-key
LS0tLS1CRUdJTiBQUklWQVRFIEtF{base64:100+}        private-key
LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL{base64:100+}    private-key
LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF{base64:100+}    private-key
LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZ{base64:100+}  private-key
AGE-SECRET-KEY-{url:20+}                         age-key
A3-{upper:6}-{upper:6}-{upper:5}-{upper:5}-{upper:5}-{upper:5}  1password-key
A3-{upper:6}-{upper:11}-{upper:5}-{upper:5}-{upper:5}  1password-key
ops_eyJ{base64:250+}                             1password-token
hvs.{url:24+}                                    vault-token
hvb.{url:24+}                                    vault-token
hvr.{url:24+}                                    vault-token
dp.pt.{alnum:40-44}                              doppler-token
dp.ct.{alnum:40-44}                              doppler-token
dp.sa.{alnum:40-44}                              doppler-token
dp.st.{url:2-35}.{alnum:40-44}                   doppler-token
sc_{alnum:5-30}.{alnum:4-6}.acc{url:11-33}.{base64_-:30-120}  authress-key
ext_{alnum:5-30}.{alnum:4-6}.acc{url:11-33}.{base64_-:30-120}  authress-key
scauth_{alnum:5-30}.{alnum:4-6}.acc{url:11-33}.{base64_-:30-120}  authress-key
authress_{alnum:5-30}.{alnum:4-6}.acc{url:11-33}.{base64_-:30-120}  authress-key
eyJ{url:10+}.ey{url:10+}.{url=:10+}              jwt
eyJ{url:10+}.{url:0+}.{url:16-22}.{url:10+}.{url:22+}  jwt
ZXlK{base64_-:60+}                               jwt

# Monitoring
eyJrIjoi{base64:70+}                             grafana-key
glc_{base64:32+}                                 grafana-token
glsa_{alnum:32}_{hex:8}                          grafana-token
sntrys_{base64:40-600}_{base64:43}               sentry-token
sntryu_{hex:64}                                  sentry-token
dt0c01.{alnum:24}.{alnum:64}                     dynatrace-token
NRAK-{alnum:27}                                  new-relic-key
NRII-{url:32}                                    new-relic-key

# Messages
xoxb-{url:20+}                                   slack-token
xoxp-{url:20+}                                   slack-token
xoxa-{url:8+}                                    slack-token
xoxr-{url:8+}                                    slack-token
xoxo-{url:20+}                                   slack-token
xoxs-{url:20+}                                   slack-token
xoxc-{url:20+}                                   slack-token
xoxe-{url:20+}                                   slack-token
xoxe.xox{url:20+}                                slack-token
xapp-{url:20+}                                   slack-token
hooks.slack.com/services/^{base64:32+}           slack-webhook
hooks.slack.com/workflows/^{base64:32+}          slack-webhook
hooks.slack.com/triggers/^{base64:32+}           slack-webhook
discord.com/api/webhooks/^{digit:1-20}/{url:32+}  discord-webhook
discordapp.com/api/webhooks/^{digit:1-20}/{url:32+}  discord-webhook
webhook.office.com/webhookb2/^{url@/:150-300}    teams-webhook
{digit:8-10}:AA{url:33}                          telegram-token
api.telegram.org/bot^{digit:5-16}:{url:35}       telegram-token
SG.{url=.:66}                                    sendgrid-key
SG.{url:20+}.{url:20+}                           sendgrid-key
xkeysib-{hex:64}-{alnum:16}                      brevo-key
xsmtpsib-{hex:64}-{alnum:16}                     brevo-key
EAAM{alnum:100+}                                 facebook-token
EAAC{alnum:100+}                                 facebook-token

# Payments and shipping
sk_live_{alnum:10+}                              stripe-key
sk_test_{alnum:10+}                              stripe-key
sk_prod_{alnum:10+}                              stripe-key
rk_live_{alnum:10+}                              stripe-key
rk_test_{alnum:10+}                              stripe-key
rk_prod_{alnum:10+}                              stripe-key
whsec_{base64:24+}                               webhook-secret
shpat_{alnum:32+}                                shopify-token
shpca_{alnum:32+}                                shopify-token
shppa_{alnum:32+}                                shopify-token
shpss_{alnum:32+}                                shopify-secret
EAAA{url:60}                                     square-token
sq0atp-{url:22+}                                 square-token
sq0csp-{url:43+}                                 square-secret
FLWSECK-{alnum:32}-X                             flutterwave-key
FLWSECK_TEST-{alnum:32}-X                        flutterwave-key
FLWSECK_TEST-{alnum:12}                          flutterwave-key
access-sandbox-{uuid}                            plaid-token
access-development-{uuid}                        plaid-token
access-production-{uuid}                         plaid-token
duffel_live_{url=:43}                            duffel-token
duffel_test_{url=:43}                            duffel-token
shippo_live_{hex:40}                             shippo-token
shippo_test_{hex:40}                             shippo-token
EZAK{alnum:54}                                   easypost-key
EZTK{alnum:54}                                   easypost-key

# Other services
lin_api_{alnum:32+}                              linear-key
ntn_{alnum:46}                                   notion-token
pat{alnum:14}.{hex:64}                           airtable-token
pat-na1-{uuid}                                   hubspot-token
pat-eu1-{uuid}                                   hubspot-token
PMAK-{hex:24}-{hex:34}                           postman-key
figd_{url:40+}                                   figma-token
fio-u-{url=:64}                                  frameio-token
p8e-{url:32}                                     adobe-secret
rdme_{alnum:70}                                  readme-key
tfp_{url=.:59}                                   typeform-token
sk.eyJ{url:40+}.{url:22}                         mapbox-token
sl.u.{url:130+}                                  dropbox-token
s-s4t2ud-{hex:64}                                intra42-secret
s-s4t2af-{hex:64}                                intra42-secret
{word:36}_mmk                                    maxmind-key
`

// labelledFormats lists the keys that are known only by the vendor's name in their label:
// that name in lower case, the shapes that a value can have, then the name of the match.
const labelledFormats = `
adafruit        {url:32}                         adafruit-key
airtable        {alnum:17}                       airtable-key
algolia         {alnum:32}                       algolia-key
alibaba         {alnum:30}                       alibaba-key
artifactory     {alnum:64} {alnum:73}            jfrog-key
asana           {alnum:32}                       asana-key
atlassian       {alnum:24}                       atlassian-key
aws_secret      {base64:40}                      aws-secret-key
beamer          b_{url=:44}                      beamer-key
bintray         {alnum:64} {alnum:73}            jfrog-key
bitbucket       {url=:64}                        bitbucket-key
bittrex         {alnum:32}                       bittrex-key
cloudflare      {url:40} {hex:37}                cloudflare-key
co_api          {alnum:40}                       cohere-key
codecov         {alnum:32} {uuid}                codecov-key
cohere          {alnum:40}                       cohere-key
coinbase        {url:64}                         coinbase-key
confluence      {alnum:24}                       atlassian-key
confluent       {alnum:16} {base64:64}           confluent-key
contentful      {url=:43}                        contentful-key
contribsys      {hex:8}:{hex:8}                  sidekiq-key
datadog         {alnum:40} {hex:32}              datadog-key
dd_api          {hex:32}                         datadog-key
dd_app          {hex:40}                         datadog-key
discord         {hex:64} {url=:32} {url:24-28}.{url:6}.{url:27-40}  discord-key
droneci         {alnum:32}                       drone-key
dropbox         {alnum:15} {url=:64} sl.{url=:130-160}  dropbox-key
etsy            {alnum:24}                       etsy-key
facebook        {hex:32} {digit:15-16}|{url:27-40} {digit:15-16}%{url:27-42}  facebook-key
fastly          {url=:32}                        fastly-key
finicity        {hex:32} {alnum:20}              finicity-key
finnhub         {alnum:20}                       finnhub-key
flickr          {alnum:32}                       flickr-key
freshbooks      {alnum:64}                       freshbooks-key
gitter          {url:40}                         gitter-key
gocardless      live_{url=:40}                   gocardless-key
heroku          {uuid}                           heroku-key
hubspot         {uuid}                           hubspot-key
intercom        {url=:60}                        intercom-key
jfrog           {alnum:64} {alnum:73}            jfrog-key
jira            {alnum:24}                       atlassian-key
kraken          {base64_-:80-90}                 kraken-key
kucoin          {hex:24} {uuid}                  kucoin-key
launchdarkly    {url=:40}                        launchdarkly-key
linear          {hex:32}                         linear-key
linked-in       {alnum:16}                       linkedin-key
linked_in       {alnum:16}                       linkedin-key
linkedin        {alnum:16}                       linkedin-key
lob             live_{hex:35} test_{hex:35}      lob-key
looker          {alnum:24}                       looker-key
mailchimp       {hex:32}-us{digit:1-2}           mailchimp-key
mailgun         key-{hex:32} {alnum:32}-{alnum:8}-{alnum:8}  mailgun-key
mattermost      {alnum:26}                       mattermost-key
meraki          {hex:40}                         meraki-key
message-bird    {alnum:25}                       messagebird-key
message_bird    {alnum:25}                       messagebird-key
messagebird     {alnum:25}                       messagebird-key
netlify         {url=:40-46}                     netlify-key
new-relic       {alnum:40} {alnum:64}            new-relic-key
new_relic       {alnum:40} {alnum:64}            new-relic-key
newrelic        {alnum:40} {alnum:64}            new-relic-key
new-york-times  {url=:32}                        nytimes-key
newyorktimes    {url=:32}                        nytimes-key
nytimes         {url=:32}                        nytimes-key
okta            00{url=:40}                      okta-key
plaid           {alnum:30}                       plaid-key
private-ai      {alnum:32}                       privateai-key
private_ai      {alnum:32}                       privateai-key
privateai       {alnum:32}                       privateai-key
rapidapi        {url:50}                         rapidapi-key
secret_access   {base64:40}                      aws-secret-key
secretaccess    {base64:40}                      aws-secret-key
sendbird        {hex:40}                         sendbird-key
sentry          {hex:64}                         sentry-key
snyk            {uuid}                           snyk-key
sonar           {url=:40-44}                     sonar-key
sourcegraph     {hex:40}                         sourcegraph-key
square          EAAA{url:22-60}                  square-key
squarespace     {uuid}                           squarespace-key
sumo            {alnum:64}                       sumologic-key
telegr          {digit:5-16}:A{url:34}           telegram-key
travis          {alnum:22}                       travis-key
twilio          {hex:32}                         twilio-key
twitch          {alnum:30}                       twitch-key
twitter         {alnum:25} {alnum:45} {alnum:50} {digit:15-25}-{alnum:20-40} AAAAAAAAAA{alnum%:80-130}  twitter-key
vault           s.{alnum:24}                     vault-key
xray            {alnum:64} {alnum:73}            jfrog-key
yandex          YC{url:38} t1.{url=:1-400}.{url=:86-88}  yandex-key
zendesk         {alnum:40}                       zendesk-key
`
