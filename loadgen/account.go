package main

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/emulator"
)

const (
	authKey, authEntra = "key", "entra"
	keyVariable        = "COSMOS_KEY"
	connectionVariable = "COSMOS_CONNECTION_STRING"
)

// accountFlags say how to reach a URL. No flag takes a secret, since command lines end up in logs and reports.
type accountFlags struct {
	auth, caFile string
	timeout      time.Duration
	yes          bool
}

func defineAccountFlags(flags *pflag.FlagSet) *accountFlags {
	f := &accountFlags{}
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "give up a request after `D`")
	flags.StringVar(&f.auth, "auth", authKey, "sign in `BY` key, from "+keyVariable+" or "+connectionVariable+
		", or by entra, Azure's default credential chain")
	flags.StringVar(&f.caFile, "ca-file", "", "trust the PEM certificates in `FILE` in place of the system's")
	flags.BoolVar(&f.yes, "yes", false, "do not ask before spending money or removing databases")
	return f
}

// config reads a --target that is a URL. words are what else the flag could have been.
func (f *accountFlags) config(p *process, address string, words ...string) (account.Config, error) {
	config := account.Config{Timeout: f.timeout, Dial: p.dial}
	var err error
	config.Endpoint, err = parseEndpoint(address, words)
	if err != nil {
		return config, err
	}
	errs := []error{f.checkTimeout(), oneOf("--auth", f.auth, authKey, authEntra)}
	switch {
	case f.auth == authKey:
		config.Key, err = accountKey(p, config.Endpoint)
	case f.auth == authEntra && config.Endpoint.Scheme != "https":
		err = errors.New("--auth entra needs an https URL, since a token must not travel in the clear")
	case f.auth == authEntra:
		config.Token, err = p.entra()
	}
	errs = append(errs, err)
	if f.caFile != "" {
		config.Roots, err = readRoots(f.caFile)
		errs = append(errs, err)
	}
	return config, errors.Join(errs...)
}

var plainWord = regexp.MustCompile(`^[\w-]{0,20}$`)

// parseEndpoint repeats only a plain word in its errors, since anything else may hold a secret.
func parseEndpoint(address string, words []string) (*url.URL, error) {
	endpoint, err := url.Parse(address)
	switch {
	case plainWord.MatchString(address) && len(words) > 0:
		return nil, fmt.Errorf("--target is %q, which is no URL; %s", address, scenario.Suggest(address, words))
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return nil, errors.New("--target must be a URL such as https://NAME.documents.azure.com or " +
			"http://127.0.0.1:8081")
	case endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "" ||
		strings.Trim(endpoint.Path, "/") != "":
		return nil, fmt.Errorf("--target takes only a scheme, a host and a port; put the key in %s", keyVariable)
	}
	return &url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host}, nil
}

func accountKey(p *process, endpoint *url.URL) (string, error) {
	key := strings.TrimSpace(p.getenv(keyVariable))
	source := keyVariable
	if connection := p.getenv(connectionVariable); key == "" && connection != "" {
		settings := map[string]string{}
		for setting := range strings.SplitSeq(connection, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
			settings[strings.ToLower(name)] = value
		}
		named, err := url.Parse(settings["accountendpoint"])
		switch {
		case err != nil || named.Hostname() == "" || settings["accountkey"] == "":
			return "", fmt.Errorf("%s must have the form AccountEndpoint=URL;AccountKey=KEY", connectionVariable)
		case strings.EqualFold(named.Hostname(), endpoint.Hostname()):
			key = settings["accountkey"]
			source = connectionVariable
		case p.isRemote(endpoint):
			return "", fmt.Errorf("%s is for another account than --target %s", connectionVariable, endpoint)
		}
	}
	if key == "" && p.isRemote(endpoint) {
		return "", fmt.Errorf("%s needs a key: set %s or %s, or use --auth entra",
			endpoint, keyVariable, connectionVariable)
	}
	if key == "" {
		return emulator.PublicKey, nil
	}
	if _, err := base64.StdEncoding.DecodeString(key); err != nil {
		return "", fmt.Errorf("the key in %s is not base64, as account keys are", source)
	}
	return key, nil
}

func readRoots(file string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("--ca-file: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-file: %s holds no PEM certificate", file)
	}
	return roots, nil
}

// confirm asks a question, and returns an error unless the answer is yes.
func confirm(ctx context.Context, p *process, question string) error {
	fmt.Fprint(p.stderr, question+" [y/N] ")
	answer := make(chan string, 1)
	// A read of the terminal cannot be interrupted, and Ctrl-C must not wait for it.
	go func() {
		line, _ := bufio.NewReader(p.stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case word := <-answer:
		fmt.Fprintln(p.stderr)
		if word != "y" && word != "yes" {
			return badInputf("not confirmed, so nothing was changed; where nobody can answer, pass --yes")
		}
		return nil
	}
}
