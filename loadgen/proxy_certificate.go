package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/loadgen/internal/engine/proxy"
)

const certificateFile = "proxy-certificate.pem"

// loadCertificate makes one if none is given, and leaves it where the application can be told to trust it.
func (f *proxyFlags) loadCertificate() (tls.Certificate, error) {
	if f.certificate != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.privateKey)
		if err != nil {
			err = fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		return certificate, err
	}
	f.certificate = filepath.Join(f.out, certificateFile)
	if err := checkCertificateFile(f.certificate); err != nil {
		return tls.Certificate{}, err
	}
	certificate, err := proxy.SelfSigned()
	if err != nil {
		return certificate, err
	}
	return certificate, store.WriteFile(f.certificate, func(w io.Writer) error {
		_, err := w.Write(proxy.PublicPEM(certificate.Certificate[0]))
		return err
	})
}

// checkCertificateFile returns an error if path holds anything but the certificate of an earlier start.
func checkCertificateFile(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		text, err := os.ReadFile(path)
		if err != nil || len(text) == 0 || proxy.IsOwnPEM(text) {
			return err
		}
	}
	return fmt.Errorf("%s is no certificate that loadgen wrote, so it will not be replaced; "+
		"serve it with --tls-cert and --tls-key, move it, or choose another --out", path)
}
