// Package gateway holds the plain HTTP that an account and the emulator share: signing a GET, and waiting until the
// server is ready.
package gateway

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	probeInterval = 200 * time.Millisecond
	// ProbeTimeout is the deadline of each Get.
	ProbeTimeout   = 10 * time.Second
	maxAnswerBytes = 4096
)

// probes are the reads that a ready gateway answers, each with the statuses that show it.
var probes = []struct {
	resourceType, link string
	ready              []int
}{
	// The account comes first because the SDK reads it first, and remembers a failure for minutes.
	{"", "", []int{http.StatusOK}},
	// Only the database engine can say that a database is absent. The emulator need not be able to list them.
	{"dbs", "dbs/loadgen-probe", []int{http.StatusNotFound, http.StatusOK}},
}

// WaitReady returns once the gateway serves signed reads of its account and of a database. An open port or
// a green /ready is not enough: both come before the database engine is up.
//
// It tries until ctx ends, and then reports the last answer. A refused key or certificate ends it at once.
func WaitReady(ctx context.Context, client *http.Client, endpoint, key string) error {
	secret, err := base64.StdEncoding.DecodeString(key)
	if err != nil {
		return fmt.Errorf("the account key is not base64: %w", err)
	}
	last := errors.New("none")
	for {
		final, err := probe(ctx, client, endpoint, secret)
		if err == nil {
			return nil
		}
		if final {
			return fmt.Errorf("%s cannot be used: %w", endpoint, err)
		}
		if ctx.Err() == nil {
			last = err
		}
		if !Pause(ctx, probeInterval) {
			return fmt.Errorf("%s is not ready: %w; last answer: %s",
				endpoint, context.Cause(ctx), OneLine(last.Error()))
		}
	}
}

// Pause reports whether the time passed before the context ended.
func Pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// probe tries once. A final error is one that waiting will not cure.
func probe(ctx context.Context, client *http.Client, endpoint string, secret []byte) (final bool, err error) {
	for _, read := range probes {
		status, body, err := Get(ctx, client, strings.TrimSuffix(endpoint, "/")+"/"+read.link,
			Signed(secret, read.resourceType, read.link))
		if err != nil {
			_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
			return untrusted, err
		}
		if !slices.Contains(read.ready, status) {
			refused := status == http.StatusUnauthorized || status == http.StatusForbidden
			return refused, fmt.Errorf("%d %s %.300s", status, http.StatusText(status), OneLine(body))
		}
	}
	return false, nil
}

// Signed returns the headers of a GET, signed with the account's master key. link is the resource's own or, for a
// list, its parent's.
func Signed(secret []byte, resourceType, link string) http.Header {
	date := time.Now().UTC().Format(http.TimeFormat)
	mac := hmac.New(sha256.New, secret)
	fmt.Fprintf(mac, "get\n%s\n%s\n%s\n\n", resourceType, link, strings.ToLower(date))
	return http.Header{
		"Authorization": {url.QueryEscape("type=master&ver=1.0&sig=" +
			base64.StdEncoding.EncodeToString(mac.Sum(nil)))},
		"X-Ms-Date":    {date},
		"X-Ms-Version": {"2020-11-05"},
	}
}

// Get returns a response's status and the start of its body.
func Get(
	ctx context.Context, client *http.Client, address string, header http.Header,
) (status int, body string, err error) {
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, "", err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	start, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return response.StatusCode, string(start), err
}

// OneLine makes another program's text safe for a terminal.
func OneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.ToValidUTF8(strings.Join(words, " "), "?")
}
